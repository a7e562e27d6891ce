//! "Did you mean".

/// Longer names are not compared, and no more candidates than this, to bound the work.
const LONGEST_NAME: usize = 64;
const MOST_CANDIDATES: usize = 5000;

/// The candidate that `typed` is most likely a slip for. Letter case counts for nothing.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = lower_case(typed)?;
    let tolerance = (letters.len() / 3).max(usize::from(letters.len() > 1));
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| *candidate != typed)
        .filter_map(|candidate| {
            let other = lower_case(candidate)?;
            (other.len().abs_diff(letters.len()) <= tolerance)
                .then(|| (edit_distance(&letters, &other), candidate))
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

fn lower_case(name: &str) -> Option<Vec<char>> {
    let letters: Vec<char> =
        name.chars().flat_map(char::to_lowercase).take(LONGEST_NAME + 1).collect();
    (letters.len() <= LONGEST_NAME).then_some(letters)
}

/// Insertions, deletions, replacements and swaps of neighbours each count one.
fn edit_distance(from: &[char], to: &[char]) -> usize {
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    let mut before_previous = previous.clone();
    let mut row = previous.clone();
    for (i, letter) in from.iter().enumerate() {
        row[0] = i + 1;
        for (j, other) in to.iter().enumerate() {
            let replace = previous[j] + usize::from(letter != other);
            row[j + 1] = replace.min(previous[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && *letter == to[j - 1] && from[i - 1] == *other {
                row[j + 1] = row[j + 1].min(before_previous[j - 1] + 1);
            }
        }
        std::mem::swap(&mut before_previous, &mut previous);
        std::mem::swap(&mut previous, &mut row);
    }
    previous[to.len()]
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let names = ["health", "delay", "Over", "x"];
        assert_eq!(closest("helth", names), Some("health"));
        assert_eq!(closest("dealy", names), Some("delay"));
        assert_eq!(closest("OVER", names), Some("Over"));
        assert_eq!(closest("stamina", names), None);
        assert_eq!(closest("y", names), None);
    }
}
