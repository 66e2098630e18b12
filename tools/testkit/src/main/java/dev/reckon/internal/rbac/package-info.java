/** The rights that an operator needs, for the build and the test kit. */
@NullMarked
package dev.reckon.internal.rbac;

import org.jspecify.annotations.NullMarked;
