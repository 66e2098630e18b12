/** The Maven plugin that turns compiled classes into CRDs and RBAC. It has no Java API. */
@NullMarked
package dev.reckon.manifests;

import org.jspecify.annotations.NullMarked;
