/** HTTP to the API server: requests, watches, discovery, and what their failures mean. */
@NullMarked
package dev.reckon.internal.wire;

import org.jspecify.annotations.NullMarked;
