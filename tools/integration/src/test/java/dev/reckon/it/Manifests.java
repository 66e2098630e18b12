package dev.reckon.it;

import dev.reckon.Untyped;

/** Children for the tests, as text, so that they reach the server as they are written. */
final class Manifests {
    private Manifests() {}

    static String workload(String kind, String name, String moreSpec) {
        return workload(kind, name, moreSpec, "");
    }

    static String workload(String kind, String name, String moreSpec, String moreContainer) {
        return """
                {apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {selector: {matchLabels: {app: a}},
                  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: app, %s}]}}, %s}}
                """.formatted(kind, name, moreContainer, moreSpec);
    }

    static Untyped service(String name) {
        return Untyped.parse(
                "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {clusterIP: None}}");
    }

    static Untyped deployment(String name, String moreContainer) {
        return Untyped.parse(workload("Deployment", name, "", moreContainer));
    }

    static Untyped statefulSet(String name) {
        return Untyped.parse(workload("StatefulSet", name, "serviceName: a"));
    }

    static Untyped claim(String name, String moreSpec) {
        return Untyped.parse("""
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
                  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}}
                """.formatted(name, moreSpec));
    }

    static Untyped pod(String name, String moreContainer, String moreSpec) {
        return Untyped.parse("""
            {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: a}},
             spec: {terminationGracePeriodSeconds: 0, containers: [{name: main, image: app, %s}], %s}}
            """.formatted(name, moreContainer, moreSpec));
    }

    static Untyped volume(String name) {
        return Untyped.parse("""
                {apiVersion: v1, kind: PersistentVolume, metadata: {name: %s},
                  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}}
                """.formatted(name));
    }

    static Untyped job(String name, String image) {
        return Untyped.parse("""
                {apiVersion: batch/v1, kind: Job, metadata: {name: %s},
                  spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: %s}]}}}}
                """.formatted(name, image));
    }
}
