//! "Did you mean".

/// Longer names are not compared, and no more candidates than this, to bound the work.
const LONGEST_NAME: usize = 64;
const MOST_CANDIDATES: usize = 5000;

/// The candidate that `typed` is most likely a slip for. Letter case counts for nothing.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower_case =
        |name: &str| name.chars().nth(LONGEST_NAME).is_none().then(|| name.to_lowercase());
    let letters = lower_case(typed)?;
    let length = letters.chars().count();
    let tolerance = (length / 3).max(usize::from(length > 1));
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| *candidate != typed)
        .filter_map(|candidate| {
            let other = lower_case(candidate)
                .filter(|it| it.chars().count().abs_diff(length) <= tolerance)?;
            Some((strsim::osa_distance(&letters, &other), candidate))
        })
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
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
