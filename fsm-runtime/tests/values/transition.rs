use fsm_runtime::support::{Outcome, Queue, ResolvedTarget};

#[test]
fn the_queue_is_first_in_first_out_as_it_wraps_round() {
    let mut queue = Queue::<u32, 3>::EMPTY;
    queue.push(0);
    queue.push(1);
    for item in 2..10 {
        queue.push(item);
        assert_eq!(queue.pop(), Some(item - 2));
    }
    assert_eq!([(); 3].map(|()| queue.pop()), [Some(8), Some(9), None]);
    assert!(queue.is_empty());
}

#[test]
fn history_goes_down_one_level_and_deep_history_all() {
    assert_eq!(ResolvedTarget::at(1).recall(2), None);
    assert_eq!(ResolvedTarget::history(1).recall(2), Some(ResolvedTarget::at(2)));
    assert_eq!(ResolvedTarget::deep_history(1).recall(2), Some(ResolvedTarget::deep_history(2)));
    assert_eq!(ResolvedTarget::deep_history(1).recall(0), None);
}

#[test]
fn a_region_keeps_only_an_aim_that_concerns_it() {
    let aims = [
        ResolvedTarget::history(6),
        ResolvedTarget::history(7),
        ResolvedTarget::history(1),
        ResolvedTarget::deep_history(1),
    ];
    let expected = [
        ResolvedTarget::history(6),
        ResolvedTarget::at(4),
        ResolvedTarget::at(4),
        ResolvedTarget::deep_history(4),
    ];
    assert_eq!(aims.map(|aim| aim.for_region(1, 4, 6)), expected);
}

#[test]
fn outcomes_combine_to_the_one_that_did_most() {
    let fired = Outcome::NOTHING.and(Outcome::FIRED);
    assert!(fired.fired() && !fired.moved() && !Outcome::NOTHING.fired());
    let moved = Outcome::entered(3).and(Outcome::entered(2)).and(fired);
    assert!(moved.moved() && moved.left(2) && !moved.left(1));
}
