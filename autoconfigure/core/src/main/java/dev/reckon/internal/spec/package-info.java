/** What an application declares and configures, checked and free of Spring's container. */
@NullMarked
package dev.reckon.internal.spec;

import org.jspecify.annotations.NullMarked;
