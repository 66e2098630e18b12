package dev.reckon.internal.decide;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Ref;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.StoredObject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of the annotation {@link Marks#OWNER}, in the stored format. It has no API group. */
public record OwnerMark(String kind, Ref ref) {
    private static final Pattern STORED = Pattern.compile("(\\S+) (?:([^/ ]+)/)?([^/]+)");

    public static OwnerMark of(StoredObject owner) {
        return new OwnerMark(owner.kind().name(), owner.ref());
    }

    /** Returns null if the object has none that can be read. */
    public static @Nullable OwnerMark storedOn(StoredObject child) {
        Matcher parts = STORED.matcher(child.annotations().getOrDefault(Marks.OWNER, ""));
        return parts.matches()
                ? new OwnerMark(parts.group(1), new Ref(requireNonNullElse(parts.group(2), ""), parts.group(3)))
                : null;
    }

    /** Returns whether an object has another name or namespace than the child that its marks were made for. */
    public static boolean isCopy(StoredObject object) {
        String self = object.annotations().get(Marks.SELF);
        return self != null && !self.equals(Marks.name(object.ref()));
    }

    /** Returns the name of the primary that an object with no controller would belong to after a restore. */
    public static Optional<Ref> heirOf(StoredObject child) {
        if (child.hasController() || !Marks.areAmong(child.annotations())) {
            return Optional.empty();
        }
        OwnerMark mark = storedOn(child);
        if (mark == null) {
            return Optional.empty();
        } else if (!isCopy(child)) {
            return Optional.of(mark.ref());
        }
        // A child that was in its primary's namespace, and now has the same name in another, was restored there with
        // its primary.
        Ref ref = child.ref();
        boolean moved = Marks.name(new Ref(mark.ref().namespace(), ref.name()))
                .equals(child.annotations().get(Marks.SELF));
        return moved ? Optional.of(new Ref(ref.namespace(), mark.ref().name())) : Optional.empty();
    }

    public String stored() {
        return kind + " " + Marks.name(ref);
    }
}
