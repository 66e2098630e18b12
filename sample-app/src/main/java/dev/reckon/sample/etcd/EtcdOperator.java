package dev.reckon.sample.etcd;

import dev.reckon.Child;
import dev.reckon.ChildOption;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Roll;
import dev.reckon.TerminalException;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodDisruptionBudget;
import io.kubernetes.client.openapi.models.V1Service;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;

@Profile("stateful")
@Operator(
        owns = {
            V1Service.class,
            V1PodDisruptionBudget.class,
            V1ConfigMap.class,
            V1PersistentVolumeClaim.class,
            V1Pod.class
        },
        keepsSpec = true,
        plannable = true)
class EtcdOperator implements Reconciler<EtcdCluster> {
    private final String image;
    private final int localPorts;

    EtcdOperator(
            @Value("${samples.etcd.image:etcd}") String image, @Value("${samples.etcd.local-ports:0}") int localPorts) {
        this.image = image;
        this.localPorts = localPorts;
    }

    @Override
    public void reconcile(EtcdCluster cluster, Pass pass) throws InterruptedException {
        pass.<EtcdCluster.Spec>lastReadySpec().ifPresent(before -> refuseDowngrade(before, cluster.spec()));
        int size = cluster.spec().members();
        var make = new Manifests(cluster, new Addresses(cluster, localPorts), image);
        var noted = pass.get(V1ConfigMap.class, make.peersName());
        var known = noted.map(Manifests::membersIn)
                .orElse(IntStream.range(0, size).boxed().toList());
        Etcd etcd = new Etcd(make.addresses(), known);
        boolean led = etcd.leader() != null;
        List<Integer> members = led ? etcd.members() : known;
        Predicate<Integer> hasPod =
                i -> pass.get(V1Pod.class, cluster.member(i)).isPresent();

        pass.apply(cluster.name(), make.service());
        pass.apply(cluster.name(), make.budget(members.size()));
        var peers = pass.apply(
                make.peersName(),
                make.peers(members, led || noted.filter(Manifests::isFounded).isPresent()));
        members.forEach(i -> pass.with(ChildOption.PRUNE).apply(cluster.member(i), make.claim()));
        int highest = members.get(members.size() - 1);
        var staying = members.stream().filter(i -> !led || i < Math.max(size, highest) || !hasPod.test(i));
        Roll roll = pass.after(peers)
                .roll(staying.map(make::pod).toList())
                .last(etcd.leader())
                .beforeStop(etcd::handOver)
                .beforeRemoval(etcd::remove);

        boolean settled = roll.members().stream().allMatch(Child::isReady);
        String running = cluster.status() == null ? null : cluster.status().version();
        cluster.status(
                new EtcdCluster.Status(etcd.leader(), settled ? cluster.spec().version() : running));

        if (!led) {
            pass.waitFor("the members to elect a leader");
            return;
        } else if (etcd.voters() != size) {
            int next = IntStream.range(0, size)
                    .filter(i -> !members.contains(i))
                    .min()
                    .orElse(size);
            // A member that returns must not find the claim that it left.
            boolean grows = settled
                    && next < size
                    && pass.get(V1PersistentVolumeClaim.class, cluster.member(next))
                            .isEmpty();
            pass.outside("The number of members goes from " + etcd.voters() + " to " + size + ".", () -> {
                etcd.promoteLearners();
                if (grows) {
                    etcd.addLearner(next);
                }
            });
            pass.waitFor("the number of members to go from " + etcd.voters() + " to " + size);
        }
        pass.requeueAfter(Duration.ofSeconds(etcd.voters() == size ? 30 : 1));
        pass.prune();
    }

    private static void refuseDowngrade(EtcdCluster.Spec before, EtcdCluster.Spec now) {
        if (minor(now) < minor(before)) {
            throw new TerminalException(
                    "etcd cannot go back from " + before.version() + " to " + now.version() + ". Undo the change.");
        }
    }

    /** Returns the major and minor numbers as one; 0 for a tag that has none. */
    private static int minor(EtcdCluster.Spec spec) {
        Matcher numbers = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})").matcher(spec.version());
        return numbers.find() ? Integer.parseInt(numbers.group(1)) * 1000 + Integer.parseInt(numbers.group(2)) : 0;
    }
}
