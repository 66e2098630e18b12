/** The starter as shipped, running the operators of the sample app. */
@NullMarked
package dev.reckon.benchmark.reckon;

import org.jspecify.annotations.NullMarked;
