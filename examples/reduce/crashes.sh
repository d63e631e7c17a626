#!/bin/sh
# Exits 0 while Orders crashes on the file in the same way. Any other exception is a different failure.
java -XX:TieredStopAtLevel=1 Orders "$1" 2>&1 | grep -q ArithmeticException
