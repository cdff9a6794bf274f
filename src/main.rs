//! The `thorp` command.

// Loading a game and wording its prose are about a quarter quicker than with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    thorp::cli::main()
}
