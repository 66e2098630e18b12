/** Installs the CRDs that an application ships with, and only ever moves them forward. */
@NullMarked
package dev.reckon.internal.crds;

import org.jspecify.annotations.NullMarked;
