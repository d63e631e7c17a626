//! End-to-end tests: the real binaries on real JDKs. One binary, so that the boot jars are built once.

mod commands;
mod commons_lang;
mod contracts;
mod javac;
mod run;
mod support;
