package dev.reckon;

import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One run of a reconciler for one resource, which is called its primary. Through the pass, the reconciler reads
 * objects, declares children and says how things stand.
 *
 * <pre>{@code
 * V1Secret settings = pass.require(V1Secret.class, site.spec().settings());
 * if (!cdn.publish(site.name(), settings.getData().get("token"))) {
 *     pass.waitFor("the CDN to publish the site");
 *     return;
 * }
 * pass.requeueAfter(Duration.ofMinutes(5));
 * }</pre>
 *
 * <h2>The methods, by task</h2>
 *
 * <dl>
 *   <dt>Read one object
 *   <dd>{@link #get(Class, String) get}, {@link #require(Class, String) require}, {@link #getMetadata getMetadata}
 *   <dt>Read many objects
 *   <dd>{@link #owned owned}, {@link #list list}, {@link #listIn listIn}, {@link #listMatching listMatching},
 *       {@link #byIndex byIndex}, {@link #listMetadata listMetadata}
 *   <dt>Ask about the cluster
 *   <dd>{@link #serves serves}, {@link #isNamespaceTerminating isNamespaceTerminating}
 *   <dt>Declare children
 *   <dd>{@link #apply(String, KubernetesObject) apply}, {@link #applyAll applyAll}, {@link #once(Class, String,
 *       java.util.function.Supplier) once}, {@link #runOnce(String, java.util.function.Supplier) runOnce},
 *       {@link #roll(java.util.Collection) roll}, and at the end {@link #prune prune}
 *   <dt>Qualify a declaration
 *   <dd>{@link #after(Child...) after}, {@link #with with}, {@link #restartingOn(Child...) restartingOn}
 *   <dt>Use another cluster
 *   <dd>{@link #cluster(String, String) cluster}
 *   <dt>Write other objects
 *   <dd>{@link #statusEntry statusEntry}, {@link #create create}, {@link #update update}, {@link #delete delete},
 *       {@link #evict evict}
 *   <dt>Come back later
 *   <dd>{@link #waitFor waitFor} if the primary is not ready until then, and otherwise {@link #requeueAfter
 *       requeueAfter} or {@link #pollEvery pollEvery}
 *   <dt>Report
 *   <dd>{@link #condition condition}, {@link #conditionUnknown conditionUnknown}, {@link #removeCondition
 *       removeCondition}, {@link #event event}, {@link #warning warning}
 *   <dt>Keep something for later passes
 *   <dd>{@link #remember remember}, {@link #remembered remembered}, {@link #forget forget}, {@link #checkpoint
 *       checkpoint}, {@link #lastReadySpec lastReadySpec}
 *   <dt>Act outside the cluster
 *   <dd>{@link #outside outside}, {@link #credential credential}, {@link #claim claim}, {@link #claimed claimed},
 *       {@link #hold(Class, String) hold}
 *   <dt>Take part in a plan
 *   <dd>{@link #isPlan isPlan}, {@link #outsideChange outsideChange}, {@link #noOutsideChange noOutsideChange}
 * </dl>
 *
 * <h2>Rules for all of them</h2>
 *
 * <ul>
 *   <li>Reads are tracked. When something that the pass has read appears, changes or goes, the primary gets another
 *       pass.
 *   <li>A name without a namespace means the primary's namespace, unless the kind is cluster-scoped.
 *   <li>Catching an exception from the pass does not hide it. The pass still fails with that exception.
 *   <li>Use a pass from one thread at a time, and only until the reconciler returns.
 * </ul>
 */
public interface Pass extends Cluster, Children {
    /**
     * Returns an object in the primary's namespace, if it exists.
     *
     * <pre>{@code
     * Optional<V1ConfigMap> overrides = pass.get(V1ConfigMap.class, "overrides");
     * }</pre>
     */
    <T extends KubernetesObject> Optional<T> get(Class<T> kind, String name);

    /**
     * Returns an object that the reconciler cannot do without. If it is missing, the pass ends here with
     * {@code Ready=False}, and nothing is pruned. The next pass comes when the object appears.
     *
     * <pre>{@code
     * V1Secret licence = pass.require(V1Secret.class, new Ref("platform", "licence"));
     * }</pre>
     */
    <T extends KubernetesObject> T require(Class<T> kind, Ref ref);

    /**
     * As {@link #require(Class, Ref)}, in the primary's namespace.
     *
     * <pre>{@code
     * V1Secret settings = pass.require(V1Secret.class, site.spec().settings());
     * }</pre>
     */
    default <T extends KubernetesObject> T require(Class<T> kind, String name) {
        return require(kind, new Ref("", name));
    }

    /**
     * As {@link #require(Class, Ref)}, for an object that the clean-up needs too. A finalizer keeps it until the
     * clean-up has ended, also if its namespace is deleted, or until a pass no longer asks for it.
     *
     * <p>Reckon lets go when the last holder's clean-up has ended, when a pass that gets to its end no longer asks for
     * the object, or when the holder has lost its own finalizer. The annotation {@code <reconciler>.reckon.dev/held-by}
     * names the first five holders, and so does the object's page on the dashboard if it is a primary itself.
     *
     * <pre>{@code
     * V1Secret account = pass.hold(V1Secret.class, new Ref("platform", "cdn-account"));
     * }</pre>
     */
    <T extends KubernetesObject> T hold(Class<T> kind, Ref ref);

    /**
     * As {@link #hold(Class, Ref)}, in the primary's namespace.
     *
     * <pre>{@code
     * Postgres db = servers.of(pass.hold(V1Secret.class, spec.server()));
     * }</pre>
     */
    default <T extends KubernetesObject> T hold(Class<T> kind, String name) {
        return hold(kind, new Ref("", name));
    }

    /**
     * Returns the cluster that the kubeconfig in a Secret leads to, for the children of {@link Operator#ownsRemotely}.
     * Its trouble does not end the pass, and neither does a Secret that is missing. The Secret is held for as long as
     * the primary has children there, and {@link #prune} also covers the clusters that a pass no longer asks for.
     *
     * <pre>{@code
     * Remote spoke = pass.cluster(name, "value");
     * spoke.applyAll(objects);
     * }</pre>
     *
     * @param secretName in the primary's namespace
     * @param key the one under which the Secret has the kubeconfig
     */
    Remote cluster(String secretName, String key);

    /**
     * As {@link #cluster(String, String)}, for a Secret in any namespace that the pass has read.
     *
     * <pre>{@code
     * Remote edge = pass.cluster(pass.require(V1Secret.class, new Ref("platform", "edge")), "value");
     * }</pre>
     */
    Remote cluster(V1Secret secret, String key);

    /**
     * Makes a thing outside the cluster this primary's, for as long as that exists. If another primary has it, the pass
     * ends here, and {@code Ready} names that one.
     *
     * <p>A claim is new until the pass goes on to an effect, a credential or a call of {@link #remember}, or gets to
     * its end. A {@link TerminalException} before that gives it up, which is how to refuse a thing that exists already.
     * So does one from the first effect itself, which says that the service has made nothing.
     *
     * <pre>{@code
     * if (pass.claim("role", db.prefix() + role) && db.has(role) && !spec.adopt()) {
     *     throw new TerminalException("The role " + role + " exists. Set spec.adopt to take it over.");
     * }
     * }</pre>
     *
     * @param sort what the thing is, in one word
     * @param id tells it from all others of its sort. Whoever may read the primary can read it.
     * @return whether the claim is new
     */
    boolean claim(String sort, String id);

    /**
     * Returns the IDs of the things of a sort that the primary has won, which are all that its clean-up may delete.
     *
     * <pre>{@code
     * for (String id : pass.claimed("role")) {
     *     if (!servers.of(pass.hold(V1Secret.class, login.spec().server())).drop(id)) {
     *         pass.warning("RoleLeft", "The role " + id + " is on an earlier server. Drop it by hand.");
     *     }
     * }
     * }</pre>
     */
    List<String> claimed(String sort);

    /**
     * Changes something outside the cluster. A plan lists the change and does not make it, so call this only when there
     * is something to change.
     *
     * <pre>{@code
     * pass.outside("The role " + role + " is created.", () -> db.create(role));
     * }</pre>
     *
     * @param what a sentence, for the plan
     * @param effect must be safe to repeat
     */
    <E extends Exception> void outside(String what, Effect<E> effect) throws E;

    /**
     * Returns the primary's children of a kind, oldest first. Children that are terminating are among them.
     *
     * <pre>{@code
     * int replicas = pass.owned(V1Pod.class).size();
     * }</pre>
     */
    <T extends KubernetesObject> List<T> owned(Class<T> kind);

    /**
     * Creates an object, by default in the primary's namespace. Every call creates one, so look first whether it is
     * needed. If its kind is among {@link Operator#owns}, it becomes a child that is deleted with the primary, but is
     * never mended or pruned. For a child with a fixed name, use {@link #apply(String, KubernetesObject) apply}.
     *
     * <pre>{@code
     * if (pass.owned(V1Pod.class).isEmpty()) {
     *     pass.create(pod.metadata(new V1ObjectMeta().generateName(site.name() + "-")));
     * }
     * }</pre>
     */
    @Override
    <T extends KubernetesObject> T create(T object);

    /**
     * Declares this primary's entry in a list in the status of another object, which other controllers write too. Like
     * a child, it is written if it differs, and removed once it is no longer declared or the primary goes. The other
     * items stay exactly as they are. An entry that the server refuses is retried later, and does not fail the pass.
     *
     * <p>Put your controller's name and the primary's name in the key, and the primary's namespace too if the objects
     * are in other namespaces. Two primaries may use the same key, as long as one replica serves both and they do not
     * declare different entries for one object. If the CRD has no such list, or lacks a field of the key, the pass
     * fails and the list stays as it was.
     *
     * <p>A refused entry leaves the primary ready, with the condition {@code EntriesRefused} and a Warning. It is tried
     * again after at most 8 seconds, or later if more than 20 are refused. An object that is deleted during the pass is
     * skipped. One that does not fit its class is left out of lists, and keeps the entry that it has.
     *
     * <p>An entry is removed even if its object changed while the operator was down, or no longer matches a selector.
     * If it cannot be removed, the deletion of the primary waits, and {@code Ready} says why.
     *
     * <pre>{@code
     * pass.statusEntry(route, "parents", Map.of("controller", NAME, "router", router.name()), Map.of("accepted", accepted));
     * }</pre>
     *
     * @param object of a kind in {@link Operator#writesStatusOf}
     * @param list its path under {@code status}
     * @param key the fields that make an item this primary's, such as the controller's name and the primary's. <b>Every
     *     item that has them is replaced, and later removed.</b> A field of a nested object is written as a path, such
     *     as {@code parentRef.name}.
     * @param entry a record or a map with the item's other fields. In its {@code conditions},
     *     {@code lastTransitionTime} moves only when {@code status} does.
     */
    void statusEntry(KubernetesObject object, String list, Map<String, ?> key, Object entry);

    /**
     * Says that this pass has declared every child and status entry that the primary should have. When the pass ends,
     * Reckon deletes the others. So reads in {@code reconcile} still find them, and those in {@link Reconciler#observe
     * observe} do not. Call it after the last declaration.
     *
     * <p>Nothing is deleted if the pass fails, or if a list that it read left out an object that does not fit its
     * class. A child also stays if it holds data, or while a child that may replace it is not ready.
     *
     * <pre>{@code
     * if (site.spec().theme() != null) {
     *     pass.apply(site.name(), new V1ConfigMap().putDataItem("theme", site.spec().theme()));
     * }
     * pass.prune();
     * }</pre>
     */
    void prune();

    /**
     * Asks for one more pass, after this delay at the latest. The primary can be ready meanwhile. Of several delays,
     * the shortest counts. A pass that fails is retried with backoff instead.
     *
     * <pre>{@code
     * pass.requeueAfter(Duration.ofMinutes(5));
     * }</pre>
     */
    void requeueAfter(Duration delay);

    /**
     * Reports {@code Ready=False} without an error. <b>It does not end the pass</b>, so return after it. Unless the
     * pass also calls {@link #prune}, nothing is pruned. The next pass comes after a second and then ever less often,
     * unless {@link #requeueAfter} sets the pace.
     *
     * <pre>{@code
     * if (!cdn.isPublished(site.name())) {
     *     pass.waitFor("the CDN to publish the site");
     *     return;
     * }
     * }</pre>
     *
     * @param what completes "Waiting for", as in {@code "the backup to finish"}
     */
    void waitFor(String what);

    /**
     * Evicts a Pod, which keeps to its disruption budget. A later Pod of the same name is left alone. If a budget
     * refuses, the pass {@linkplain #waitFor waits for} that budget, and the method returns false.
     *
     * <pre>{@code
     * if (pass.evict(pod)) {
     *     pass.event("Restarting", "Its certificate has been renewed.");
     * }
     * }</pre>
     *
     * @return whether the Pod is gone or going
     */
    boolean evict(V1Pod pod);

    /**
     * Sets a condition of your own on the primary. Its {@code lastTransitionTime} moves only when {@code status} does.
     *
     * <p>The condition is saved even if the pass fails, unless it times out or an edit overtakes it. It stays until you
     * call {@link #removeCondition}.
     *
     * <pre>{@code
     * pass.condition("Published", cdn.isPublished(site.name()), "CdnAsked", "The CDN has been asked.");
     * }</pre>
     *
     * @param reason one word in CamelCase
     */
    void condition(String type, boolean status, String reason, String message);

    /**
     * Raises a Kubernetes Event of type {@code Normal} on the primary. Repeats are merged, and it never blocks.
     *
     * <p>The count of a merged Event is updated at most every 10 s, and less often if many repeat at once. An Event is
     * dropped if the server refuses it or cannot keep up.
     *
     * <pre>{@code
     * pass.event("Published", "The CDN serves the new theme.");
     * }</pre>
     */
    void event(String reason, String message);

    /**
     * As {@link #event}, with the type {@code Warning}.
     *
     * <pre>{@code
     * pass.warning("OldTheme", "This theme will be removed in the next release.");
     * }</pre>
     */
    void warning(String reason, String message);

    /**
     * As {@link #requeueAfter}, but up to a fifth sooner at random, so that many resources do not poll at once. It too
     * asks for only one pass, so call it in every pass.
     *
     * <pre>{@code
     * pass.pollEvery(Duration.ofSeconds(30));
     * }</pre>
     */
    default void pollEvery(Duration period) {
        requeueAfter(period.minus(
                period.dividedBy(5000).multipliedBy(ThreadLocalRandom.current().nextInt(1000))));
    }

    /**
     * As {@link #condition}, with the status {@code Unknown}.
     *
     * <pre>{@code
     * pass.conditionUnknown("Published", "CdnDown", "The CDN does not answer.");
     * }</pre>
     */
    void conditionUnknown(String type, String reason, String message);

    /**
     * Removes a condition of your own from the primary.
     *
     * <pre>{@code
     * pass.removeCondition("Published");
     * }</pre>
     */
    void removeCondition(String type);

    /**
     * Returns whether the cluster serves a declared kind. The primary gets a pass when that changes.
     *
     * <pre>{@code
     * if (spec.monitoring() && pass.serves(ServiceMonitor.class)) {
     *     pass.with(ChildOption.PRUNE).apply(Manifests.serviceMonitor(app));
     * }
     * }</pre>
     */
    boolean serves(Class<? extends KubernetesObject> kind);

    /**
     * Returns whether the primary's namespace is being deleted, so that nothing can be created in it. It costs a
     * request, and is not tracked.
     *
     * <pre>{@code
     * if (!pass.isNamespaceTerminating()) {
     *     pass.runOnce(site.name() + "-archive", () -> job);
     * }
     * }</pre>
     */
    boolean isNamespaceTerminating();

    /**
     * Makes something outside the cluster once, and returns its ID. Reckon stores a key in the primary's record, makes
     * the call with that key, and stores the result. If the call fails, it gets the same key on every retry. Once there
     * is a result, it is returned with no call. <b>Whoever may read the primary can read the result</b>, so it must not
     * be a secret.
     *
     * <pre>{@code
     * String id = pass.remember("bucket", key -> service.create(key, quota));
     * }</pre>
     *
     * @param name tells it from other things of this primary: up to 63 letters, digits, dots and dashes
     * @param call must give the same thing for the same key. A {@link TerminalException} from its first attempt means
     *     that nothing was made.
     */
    <E extends Exception> String remember(String name, IdempotentCall<E> call) throws E;

    /**
     * Returns what {@link #remember} has stored, as a clean-up needs it. A call that has no result may still have made
     * its thing, so Reckon repeats it before {@link CleanUp#cleanUp} runs. To find that call, it may run
     * {@link Reconciler#reconcile} with no writes. If that run does not reach the call, as when a required Secret is
     * gone, this method throws. The deletion then waits, and {@code Ready} says why.
     *
     * <pre>{@code
     * pass.remembered("bucket").ifPresent(service::delete);
     * }</pre>
     */
    Optional<String> remembered(String name);

    /**
     * Drops a result of {@link #remember}, for a thing that has vanished. The next call then has a new key. A call that
     * has no result yet keeps its key.
     *
     * <pre>{@code
     * pass.forget("bucket");
     * id = pass.remember("bucket", key -> service.create(key, quota));
     * }</pre>
     */
    void forget(String name);

    /**
     * Stores the primary's status and your conditions now, and goes on. Call it after a step that the next pass must
     * know of, such as a change of leader. The status is stored even if the primary has been edited meanwhile or the
     * pass fails later, under the generation that this pass works from. Until the pass ends, {@code Ready} is false if
     * it was last reported for an earlier generation.
     *
     * <pre>{@code
     * widget.status(new Widget.Status("switched", 0));
     * pass.checkpoint();
     * }</pre>
     */
    void checkpoint();

    /**
     * Returns the spec with which the primary was last ready. It needs {@link Operator#keepsSpec}, and outlasts
     * restarts. It is empty until the primary has been ready, and after the class has changed so that the old spec does
     * not fit.
     *
     * <p>A change of the class's API version can have the same effect. A spec of more than 64 KB cannot be kept: the
     * reconciler does not run for it, and {@code Ready} says so.
     *
     * <pre>{@code
     * Optional<Site.Spec> before = pass.lastReadySpec();
     * }</pre>
     *
     * @param <S> the type of the primary's spec
     */
    <S> Optional<S> lastReadySpec();

    /**
     * Returns whether this pass belongs to a plan, so that its writes to the cluster are dry runs. A reconciler that is
     * {@linkplain Operator#plannable plannable} must then change nothing outside it either. Having asked, call
     * {@link #outsideChange} or {@link #noOutsideChange}, or the plan answers that it could not tell.
     *
     * <pre>{@code
     * if (!pass.isPlan()) {
     *     cdn.warmUp(site.name());
     * }
     * }</pre>
     */
    boolean isPlan();

    /**
     * Tells a plan of a change outside the cluster that a real pass would make. The plan lists it, and counts it as a
     * change. In a real pass it does nothing.
     *
     * <pre>{@code
     * pass.outsideChange("The CDN is told of the theme " + site.spec().theme() + ".");
     * }</pre>
     *
     * @param what a sentence, such as "The quota goes from 100 to 1."
     */
    void outsideChange(String what);

    /**
     * Tells a plan that a real pass would change nothing outside the cluster that matters. Call it where you skip such
     * a step because of {@link #isPlan}. A change given to {@link #outsideChange} still counts.
     *
     * <pre>{@code
     * pass.noOutsideChange();
     * if (!pass.isPlan()) {
     *     cdn.warmUp(site.name());
     * }
     * }</pre>
     */
    void noOutsideChange();

    /**
     * A call to the outside that makes one thing for each key.
     *
     * @param <E> what it throws
     */
    @FunctionalInterface
    interface IdempotentCall<E extends Exception> {
        /** Makes the thing, or finds the one that was made with this key, and returns its ID. */
        String call(String key) throws E;
    }

    /**
     * A change outside the cluster.
     *
     * @param <E> what it throws
     */
    @FunctionalInterface
    interface Effect<E extends Exception> {
        /** Makes the change. */
        void run() throws E;
    }
}
