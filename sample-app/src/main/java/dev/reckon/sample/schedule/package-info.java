/** Schedule: webhooks and versions. */
@NullMarked
package dev.reckon.sample.schedule;

import org.jspecify.annotations.NullMarked;
