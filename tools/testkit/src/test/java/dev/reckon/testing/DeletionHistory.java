package dev.reckon.testing;

import com.google.gson.JsonObject;
import dev.reckon.ChildOption;
import dev.reckon.Ref;
import dev.reckon.internal.client.Resource;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.ObjectKey;
import dev.reckon.internal.model.StoredObject;
import dev.reckon.internal.reconcile.PassInput;
import dev.reckon.internal.reconcile.PassOutcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One random run of what people do to a primary. It knows what each child was declared with, and nothing of Reckon's
 * rules.
 */
final class DeletionHistory {
    private static final List<ChildOption> OPTIONS = List.of(
            ChildOption.RETAIN, ChildOption.PRUNE, ChildOption.CASCADE, ChildOption.RECREATE, ChildOption.DISCARD_DATA);

    private final Random random;
    private final SimulatedCluster cluster = new SimulatedCluster(this::gone);
    private final Part.Naive<?> reconciler;
    private final SimulatedOperator operator;
    private final ObjectKey primary;
    private final Map<String, Part> everDeclared = new HashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private final Map<String, String> passwords = new HashMap<>();
    // For each password, the identities of the data that has existed beside it.
    private final Map<String, Set<String>> unlocks = new HashMap<>();
    private final Deque<StoredObject> unrestored = new ArrayDeque<>();
    private PassInput.Deletion deletion = PassInput.Deletion.UNSEEN;
    private String deletedHow = "";
    private final Set<String> jobsThatRan = new HashSet<>();
    private boolean waits;
    private boolean byHand;
    private String violation;

    DeletionHistory(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        boolean namespaced = random.nextBoolean();
        reconciler = namespaced ? new Part.ShopOperator() : new Part.TenantOperator();
        operator = new SimulatedOperator(cluster, reconciler);
        cluster.admission = this::created;
        primary = ObjectKey.of(operator.primaryKind(), new Ref(namespaced ? SimulatedCluster.HOME : "", "primary"));
        steps.add("seed " + seed + ", " + primary);
    }

    void run() {
        for (int i = 2 + random.nextInt(4); i > 0; i--) {
            add(pick(List.of(Part.Sort.values())));
        }
        createPrimary(new JsonObject());
        settle();
        for (int i = 0; i < 4; i++) {
            switch (random.nextInt(10)) {
                case 0, 1 -> deleteAndMakeAgain();
                case 2 -> restore();
                case 3 -> tamper();
                default -> edit();
            }
        }
        if (random.nextBoolean()) {
            withdrawConsent();
        }
        delete();
    }

    private void edit() {
        List<StoredObject> before = cluster.objects();
        Part old = parts.isEmpty() ? null : pick(parts);
        int action = old == null ? 0 : random.nextInt(5);
        if (action == 0) {
            add(pick(List.of(Part.Sort.values())));
        } else if (action == 1) {
            steps.add("change " + old.name());
            parts.set(parts.indexOf(old), old.changed());
        } else {
            steps.add("drop " + old.name() + " and what is in it");
            parts.removeIf(part -> part.equals(old) || part.namespace().equals(old.name()));
            if (action > 2) {
                add(old.sort().isWorkload() && random.nextBoolean() ? Part.Sort.DEPLOYMENT : old.sort());
            }
        }
        cluster.edit(cluster.get(primary), tree -> tree.add("spec", spec()));
        settle();
        checkWhatStaysKeepsItsNeeds(before);
        boolean noneServes = cluster.objects().stream().noneMatch(DeletionHistory::serves);
        check(
                !noneServes
                        || before.stream()
                                .noneMatch(each -> serves(each)
                                        && cluster.get(each.key()) == null
                                        && cluster.hasNamespace(each.ref().namespace())
                                        && cluster.objects().stream()
                                                .anyMatch(next ->
                                                        next.kind().group().equals("apps")
                                                                && next.ref()
                                                                        .namespace()
                                                                        .equals(each.ref()
                                                                                .namespace())
                                                                && before.stream()
                                                                        .noneMatch(known -> known.key()
                                                                                .equals(next.key())))),
                "a workload went before its successor was ready");
    }

    private void add(Part.Sort sort) {
        List<String> namespaces = parts.stream()
                .filter(part -> part.sort() == Part.Sort.NAMESPACE)
                .map(Part::name)
                .toList();
        String namespace = sort == Part.Sort.NAMESPACE || sort == Part.Sort.VOLUME
                ? ""
                : namespaces.isEmpty() || random.nextInt(3) == 0 ? SimulatedCluster.HOME : pick(namespaces);
        Part part = new Part(
                sort,
                "p" + everDeclared.size() + "x",
                namespace,
                OPTIONS.stream()
                        .filter(option -> random.nextInt(
                                        option == ChildOption.RETAIN ? 8 : option == ChildOption.RECREATE ? 2 : 4)
                                == 0)
                        .collect(Collectors.toCollection(TreeSet::new)),
                parts.isEmpty() || random.nextBoolean() ? "" : pick(parts).name(),
                parts.stream()
                        .filter(other -> sort.isWorkload()
                                && (other.sort() == Part.Sort.CONFIG || other.sort() == Part.Sort.CLAIM)
                                && other.namespace().equals(namespace))
                        .map(Part::name)
                        .findFirst()
                        .orElse(""),
                0,
                sort.isWorkload() && random.nextInt(4) == 0);
        steps.add("add " + part);
        everDeclared.put(part.name(), part);
        parts.add(part);
    }

    private void tamper() {
        for (StoredObject object : cluster.objects()) {
            if (object.kind().equals(KindId.SECRET) || object.kind().equals(KindId.JOB)) {
                steps.add("delete " + object + " by hand");
                byHand = true;
                cluster.delete(object, "");
                byHand = false;
            } else if (object.kind().is("apps", "StatefulSet")) {
                steps.add("scale " + object + " to 3, and change it");
                cluster.edit(object, tree -> Trees.ensure(tree, "spec").addProperty("replicas", 3));
                parts.replaceAll(old -> old.name().equals(object.ref().name()) ? old.changed() : old);
            }
        }
        cluster.runControllers();
        cluster.edit(cluster.get(primary), tree -> tree.add("spec", spec()));
        settle();
    }

    private void deleteAndMakeAgain() {
        JsonObject exported = cluster.get(primary).tree();
        delete();
        boolean replaces = random.nextBoolean();
        if (!replaces
                && cluster.objects().stream()
                        .noneMatch(each -> !each.hasController()
                                && !each.labels().isEmpty()
                                && (isData(each) || each.kind().is("apps", "StatefulSet")))) {
            // With no child and no annotation left, nothing leads from a new primary to the claims of an old
            // StatefulSet.
            unlocks.keySet()
                    .removeIf(name -> cluster.objects().stream()
                            .noneMatch(each -> each.ref().name().equals(name)));
        }
        steps.add(replaces ? "create it from its export" : "create it anew");
        createPrimary(replaces ? Trees.object(exported, "metadata", "annotations") : new JsonObject());
        settle();
    }

    /** Takes all options from the claims, and gives the operator no pass that gets as far as them. */
    private void withdrawConsent() {
        boolean byAnnotation = random.nextBoolean();
        waits = random.nextBoolean();
        steps.add("take the options from the claims, by annotation: " + byAnnotation + ", and wait: " + waits);
        parts.stream()
                .filter(part -> part.sort() == Part.Sort.CLAIM)
                .forEach(part -> everDeclared.put(part.name(), part.withoutOptions()));
        if (!byAnnotation) {
            parts.replaceAll(part -> part.sort() == Part.Sort.CLAIM ? part.withoutOptions() : part);
        }
        cluster.edit(cluster.get(primary), tree -> {
            tree.add("spec", spec());
            Trees.ensure(tree, "metadata", "annotations").addProperty(byAnnotation ? "keep" : "other", "it");
        });
        if (waits) {
            pass(Integer.MAX_VALUE);
        }
    }

    private void delete() {
        List<StoredObject> before = cluster.objects();
        deletedHow = pick(List.of("background", "foregroundDeletion", "orphan", "kind"));
        steps.add("delete: " + deletedHow);
        Ref definition = new Ref("", KindId.plural(primary.kind()) + "." + primary.group());
        if (deletedHow.equals("kind")) {
            cluster.create(
                    Resource.CRDS.kind(),
                    definition,
                    Trees.holding("metadata", Trees.of("name", definition.name(), "deletionTimestamp", "now")));
        }
        cluster.delete(
                cluster.get(primary), Set.of("orphan", "foregroundDeletion").contains(deletedHow) ? deletedHow : "");
        // An operator that is down misses the moment in which the finalizer says so.
        deletion = deletedHow.equals("orphan") && random.nextBoolean()
                ? PassInput.Deletion.ORPHANING
                : PassInput.Deletion.CASCADING;
        settle();
        check(cluster.get(primary) == null, "the deletion does not end");
        checkWhatStaysKeepsItsNeeds(before);
        if (reconciler instanceof Part.TenantOperator tenants) {
            boolean unwanted = deletedHow.equals("kind") || deletion == PassInput.Deletion.ORPHANING;
            check(
                    (deletedHow.equals("orphan") && !unwanted) || unwanted == (tenants.cleanUps == 0),
                    "the clean-up has run " + tenants.cleanUps + " times");
            tenants.cleanUps = 0;
        }
        jobsThatRan.clear();
        cluster.memory.delete(Resource.CRDS.kind(), definition);
        deletion = PassInput.Deletion.UNSEEN;
        deletedHow = "";
    }

    private void restore() {
        List<StoredObject> backup = new ArrayList<>(cluster.objects());
        backup.forEach(object -> cluster.memory.delete(object.kind(), object.ref()));
        Collections.shuffle(backup, random);
        backup.sort(Comparator.comparing(object -> !object.kind().is("", "Namespace")));
        steps.add("restore " + backup);
        unrestored.addAll(backup);
        while (!unrestored.isEmpty()) {
            StoredObject object = unrestored.remove();
            JsonObject tree = object.tree();
            tree.remove("status");
            Trees.object(tree, "metadata").remove("ownerReferences");
            // As with Velero, what exists is left alone. The operator's claims would then be empty, so they are
            // replaced.
            if (cluster.get(object.key()) == null
                    || isData(object)
                    || object.kind().is("apps", "StatefulSet")) {
                cluster.create(object.kind(), object.ref(), tree);
            }
            if (random.nextInt(3) == 0) {
                byHand = true;
                pass(Integer.MAX_VALUE);
                byHand = false;
            }
        }
        settle();
    }

    private void createPrimary(JsonObject annotations) {
        JsonObject object = Trees.holding("spec", spec());
        object.add("metadata", Trees.of("namespace", primary.namespace(), "name", primary.name()));
        Trees.ensure(object, "metadata").add("annotations", annotations);
        cluster.create(operator.primaryKind(), primary.ref(), object);
    }

    private void settle() {
        cluster.now = cluster.now.plusSeconds(1);
        cluster.runControllers();
        if (random.nextBoolean()) {
            int writes = random.nextInt(8);
            steps.add("kill the operator after " + writes + " writes");
            pass(writes);
        }
        String before;
        int passes = 0;
        do {
            before = cluster.memory.version();
            pass(Integer.MAX_VALUE);
            cluster.runControllers();
            check(++passes < 25, "it does not settle");
        } while (!before.equals(cluster.memory.version()));
        if (cluster.objects().stream().anyMatch(StoredObject::isDeleting)) {
            cluster.now = cluster.now.plusSeconds(600);
            pass(Integer.MAX_VALUE);
        }
        checkGrantsAndLeftovers();
    }

    private void pass(int mostWrites) {
        StoredObject state = cluster.get(primary);
        if (state != null) {
            PassOutcome outcome = operator.pass(state, deletion, mostWrites);
            check(
                    outcome.verdict().failure() == null,
                    "a pass threw " + outcome.verdict().failure());
        }
        checkPasswords();
    }

    private void created(JsonObject object) {
        String run = Trees.text(object, "metadata", "name") + Trees.at(object, "spec");
        boolean restored = Trees.at(object, "metadata", "identity") != null;
        if (Trees.text(object, "kind").equals("Job") && !restored && !jobsThatRan.add(run) && violation == null) {
            violation = "the Job " + run + " runs again";
        }
    }

    private void gone(StoredObject object, StoredObject takenBy) {
        Part part = everDeclared.get(object.ref().name());
        if (part == null && isData(object)) {
            // A StatefulSet's claim goes by the option of what took it along.
            part = takenBy == null ? null : everDeclared.get(takenBy.ref().name());
        }
        boolean ofAResource = !deletedHow.isEmpty() && !deletedHow.equals("kind");
        boolean unwanted = part != null && parts.stream().map(Part::name).noneMatch(part.name()::equals);
        boolean consent = part != null
                && !part.has(ChildOption.RETAIN)
                && !deletedHow.equals("kind")
                && deletion != PassInput.Deletion.ORPHANING
                && (ofAResource
                        ? part.has(ChildOption.PRUNE)
                                || part.has(ChildOption.CASCADE)
                                || part.has(ChildOption.DISCARD_DATA)
                                || part.sort() == Part.Sort.DATABASE
                                || part.sort() == Part.Sort.SET_THAT_DELETES_CLAIMS
                        : unwanted
                                ? part.has(ChildOption.PRUNE)
                                : part.has(ChildOption.RECREATE) && part.has(ChildOption.DISCARD_DATA));
        boolean precious = isData(object)
                || object.kind().is("", "Namespace")
                || (part != null && part.has(ChildOption.RETAIN) && part.sort() != Part.Sort.PASSWORD);
        if (precious && !consent && !byHand && violation == null) {
            violation = object + " is gone without its option";
        }
    }

    private void checkPasswords() {
        check(violation == null, violation);
        Set<String> data = Stream.concat(cluster.objects().stream(), unrestored.stream())
                .filter(DeletionHistory::isData)
                .map(each -> each.metadataText("identity"))
                .collect(Collectors.toSet());
        for (StoredObject secret : cluster.objects()) {
            if (secret.kind().equals(KindId.SECRET)) {
                String value = Trees.text(secret.tree("data"), "password");
                String old = passwords.put(secret.ref().name(), value);
                Set<String> locked = unlocks.computeIfAbsent(secret.ref().name(), unused -> new HashSet<>());
                check(
                        old == null || old.equals(value) || Collections.disjoint(locked, data),
                        secret + " has a new value beside old data");
                if (!value.equals(old)) {
                    locked.clear();
                }
                // Claims that an earlier primary's StatefulSet has left are nothing to a password that came later.
                cluster.objects().stream()
                        .filter(each -> isData(each)
                                && parts.stream()
                                        .anyMatch(part -> each.ref().name().startsWith(part.name())))
                        .forEach(each -> locked.add(each.metadataText("identity")));
            }
        }
    }

    private void checkGrantsAndLeftovers() {
        StoredObject state = cluster.get(primary);
        String said = state == null ? "" : state.tree("status").toString();
        for (StoredObject child : cluster.objects()) {
            Part made = everDeclared.get(child.ref().name());
            Part wanted = state == null
                    ? null
                    : parts.stream()
                            .filter(part -> part.name().equals(child.ref().name()))
                            .findFirst()
                            .orElse(null);
            if (made != null
                    && made.sort() == Part.Sort.BINDING
                    && !made.has(ChildOption.RETAIN)
                    && !deletedHow.equals("orphan")) {
                check(
                        wanted != null
                                && Trees.text(child.tree("roleRef"), "name").equals("role" + wanted.variant()),
                        child + " outlasts its declaration");
            } else if (made != null && wanted == null && state != null) {
                check(
                        said.contains(child.toString()) || said.contains(" more") || said.contains("\"False\""),
                        child + " stays in silence");
            }
        }
    }

    private void checkWhatStaysKeepsItsNeeds(List<StoredObject> before) {
        for (StoredObject old : before) {
            Part part = everDeclared.get(old.ref().name());
            if (part != null && cluster.get(old.key()) == null && part.sort() != Part.Sort.BINDING) {
                String namespace = old.ref().namespace();
                boolean leftOver = everDeclared.containsKey(namespace)
                        && (cluster.get(primary) == null
                                || parts.stream().noneMatch(each -> each.name().equals(namespace)));
                check(!leftOver || !cluster.hasNamespace(namespace), old + " went from a Namespace that stays");
                check(
                        cluster.objects().stream()
                                .noneMatch(user -> user.kind().group().equals("apps")
                                        && user.tree("spec").toString().contains(part.name())),
                        old + " went while it is mounted");
                Set<String> locked = unlocks.getOrDefault(old.ref().name(), Set.of());
                check(
                        cluster.objects().stream().noneMatch(data -> locked.contains(data.metadataText("identity"))),
                        old + " went, and has left its data locked");
            }
        }
    }

    private void check(boolean holds, String harm) {
        if (!holds) {
            StoredObject state = cluster.get(primary);
            throw new AssertionError(harm + ", after:\n  " + String.join("\n  ", steps) + "\nLeft: " + cluster.objects()
                    + "\n" + (state == null ? "" : state.tree("status")));
        }
    }

    private JsonObject spec() {
        return Trees.object(Codec.encodeValue(new Part.Spec(parts, waits)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static boolean isData(StoredObject object) {
        return Set.of("PersistentVolumeClaim", "PersistentVolume", "Database")
                .contains(object.kind().name());
    }

    private static boolean serves(StoredObject object) {
        return Trees.number(object.tree("status"), 0, "readyReplicas") > 0;
    }
}
