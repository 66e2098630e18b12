/** Bucket: state outside the cluster. */
@NullMarked
package dev.reckon.sample.bucket;

import org.jspecify.annotations.NullMarked;
