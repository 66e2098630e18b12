/** WebApp: an application with upgrades. */
@NullMarked
package dev.reckon.sample.webapp;

import org.jspecify.annotations.NullMarked;
