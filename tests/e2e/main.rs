//! End-to-end tests: the real binaries on real JDKs. One binary, so that the boot jars are built once.

mod commands;
mod commons_lang;
mod contracts;
mod identity;
mod javac;
mod orders;
mod properties;
mod run;
mod support;
