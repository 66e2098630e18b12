/** Login: credentials and things outside the cluster. */
@NullMarked
package dev.reckon.sample.login;

import org.jspecify.annotations.NullMarked;
