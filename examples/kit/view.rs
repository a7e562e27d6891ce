/// Declares `View`, the host of a game's machines: the world as one agent has it, for the length
/// of one call. It is a macro so that the type is the game's own, and can have its methods.
#[macro_export]
macro_rules! view {
    ($world:ty, $bodies:ident: [$body:ty]) => {
        pub struct View<'a> {
            pub world: &'a mut $world,
            /// The index of the agent's body.
            pub me: usize,
        }

        impl View<'_> {
            fn body(&self) -> &$body {
                &self.world.$bodies[self.me]
            }

            fn body_mut(&mut self) -> &mut $body {
                &mut self.world.$bodies[self.me]
            }
        }
    };
}
