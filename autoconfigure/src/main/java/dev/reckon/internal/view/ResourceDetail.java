package dev.reckon.internal.view;

import java.util.List;

/**
 * One resource in full.
 *
 * @param passes newest first; older ones are dropped
 * @param children in the order of their declaration, then those not declared
 */
public record ResourceDetail(ResourceView resource, List<PassView> passes, List<ChildView> children) {}
