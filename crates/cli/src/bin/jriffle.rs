fn main() -> std::process::ExitCode {
    jriffle::main()
}
