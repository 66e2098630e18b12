/** Turns compiled classes into CRDs and RBAC, as a Maven plugin or from the command line. It has no Java API. */
@NullMarked
package dev.reckon.manifests;

import org.jspecify.annotations.NullMarked;
