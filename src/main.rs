//! The `thorp` command.

fn main() -> std::process::ExitCode {
    thorp::cli::main()
}
