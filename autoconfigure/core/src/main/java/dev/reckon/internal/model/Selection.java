package dev.reckon.internal.model;

import java.util.stream.Stream;

/** The objects of a kind that match both a label selector and a field selector. */
public record Selection(LabelSelector labels, FieldSelector fields) {
    public static final Selection ALL = of(LabelSelector.ALL);

    public static Selection of(LabelSelector labels) {
        return new Selection(labels, FieldSelector.ALL);
    }

    public Selection and(Selection other) {
        return new Selection(
                labels.and(other.labels),
                new FieldSelector(Stream.concat(fields.terms().stream(), other.fields.terms().stream())
                        .toList()));
    }

    public boolean isAll() {
        return labels.isAll() && fields.terms().isEmpty();
    }

    public boolean matches(StoredObject object) {
        return isAll()
                || (labels.matches(object.labels()) && fields.terms().stream().allMatch(term -> term.matches(object)));
    }
}
