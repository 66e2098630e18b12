/** JSON and YAML: the codec for users' classes, patches and digests. */
@NullMarked
package dev.reckon.internal.codec;

import org.jspecify.annotations.NullMarked;
