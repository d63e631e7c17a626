//! End-to-end tests: the real binaries on real JDKs. One binary, so that the boot jars are built once.

mod accounting;
mod agent;
mod builds;
mod commands;
mod commons_lang;
mod config;
mod contracts;
mod debug;
mod entropy;
mod gradle_plugin;
mod identity;
mod javac;
mod maven_plugin;
mod nulls;
mod orders;
mod properties;
mod reduce;
mod release;
mod released;
mod report;
mod run;
mod scan;
mod support;
mod teams;
mod testkit;
mod verdicts;
