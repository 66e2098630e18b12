package dev.reckon.internal.reconcile.children;

import dev.reckon.internal.cluster.EventRecorder;
import dev.reckon.internal.decide.Existing;
import dev.reckon.internal.decide.Gate;
import dev.reckon.internal.decide.Placement;
import dev.reckon.internal.decide.Reason;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.Redactor;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.support.Texts;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Raises the Events of one pass. It and the pass's ending are where text leaves a pass, so they remove its secrets. The
 * cluster is the one whose children it tells of, and is empty for the primary's.
 */
public record Announcer(EventRecorder events, StoredObject primary, Redactor redactor, String cluster) {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);
    private static final int MOST_NAMED = 8;

    public Announcer in(String other) {
        return new Announcer(events, primary, redactor, other);
    }

    public String nameOf(StoredObject child) {
        return child + ObjectKey.place(cluster);
    }

    public void event(boolean warning, String reason, String message) {
        events.raise(primary, warning, reason, redactor.message(message));
    }

    /** Logs each deletion, and raises one Event for all. The reason's code is a motive of the gate. */
    public void deleted(List<StoredObject> children, Reason reason) {
        String because = redactor.message(reason.toString());
        children.forEach(child -> LOG.info("Deleting {}, because {}.", nameOf(child), because));

        events.raise(
                primary,
                false,
                ((Gate.Motive) reason.code()).event(),
                Texts.shorten("Deleting " + names(children) + (children.size() > 1 ? ", each" : ",") + " because "
                        + because + "."));
    }

    /** Warns of the claims that a StatefulSet leaves when it goes for good. They are nobody's children. */
    public void leftClaims(Existing set) {
        String claims = set.claimPrefixes().map(prefix -> prefix + "*").collect(Collectors.joining(", "));
        LOG.info("The claims {} outlive {}.", claims, nameOf(set.state()));
        event(
                true,
                "ClaimsLeft",
                "Leaving the claims " + claims + " of " + nameOf(set.state())
                        + ". A StatefulSet of the same name takes them back. Delete them by hand once nobody needs them.");
    }

    /** Logs each child that outlives its primary, and warns of those that nobody has marked to be kept. */
    public void left(Map<StoredObject, Reason> children) {
        children.forEach((child, reason) -> LOG.info("{} outlives {}, because {}.", nameOf(child), primary, reason));
        List<StoredObject> unasked = children.keySet().stream()
                .filter(child -> !Placement.storedOn(child).retain())
                .toList();
        if (!unasked.isEmpty()) {
            leaving(names(unasked), unasked.get(0) + " stays because " + children.get(unasked.get(0)));
        }
    }

    /** Names the data that stays because the last edit before a deletion may have been made to keep it. */
    public void leftInDoubt(List<String> children) {
        String why = "No pass has got to the end of the last edit, which may have withdrawn the consent to lose data";
        LOG.info("{} outlive {}. {}.", children, primary, why);
        leaving(Texts.few(children, MOST_NAMED), why);
    }

    public String names(List<StoredObject> children) {
        return Texts.few(children, MOST_NAMED) + ObjectKey.place(cluster);
    }

    private void leaving(String children, String why) {
        event(
                true,
                "ChildrenLeft",
                "Leaving " + children + ", which a resource of the same name takes back. " + why + ".");
    }
}
