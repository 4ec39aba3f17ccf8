//! The `rulespace` command.

fn main() -> std::process::ExitCode {
    rulespace::cli::main(std::env::args_os()).into()
}
