// A host type that is out of scope is underlined at its own tokens, or else at its file's path.
fsm_lang::fsm!("host_type.fsm");

fsm_lang::fsm! {
    type Route = ([u8; 2], &'static str, Option<Waypoint>);
    type Post = self::world::Post;

    machine Guard {
        event Order(route: Route, post: Post);
        state Idle { on Order {} }
    }
}

mod world {}

fn main() {}
