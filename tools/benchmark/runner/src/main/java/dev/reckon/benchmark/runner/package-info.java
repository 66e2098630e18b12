/** Starts the contenders, measures them from outside and prints the tables. */
@NullMarked
package dev.reckon.benchmark.runner;

import org.jspecify.annotations.NullMarked;
