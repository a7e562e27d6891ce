//! Started by the benchmark, which tells it when to take its turn.

fn main() -> fsm_bench::harness::Result<()> {
    fsm_bench::peers::luajit::serve()
}
