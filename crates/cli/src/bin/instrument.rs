fn main() -> std::process::ExitCode {
    jriffle::instrument_main()
}
