/** A stateful service, whose members roll one at a time. */
@NullMarked
package dev.reckon.sample.etcd;

import org.jspecify.annotations.NullMarked;
