package org.apache.maven.execution;

public class MojoExecutionEvent {}
