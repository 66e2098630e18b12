package ${package};

import dev.reckon.testkit.LocalCluster;

/** What mvn spring-boot:test-run starts. */
public class LocalRun {
    public static void main(String[] args) {
        LocalCluster.run(OperatorApplication.class, args);
    }
}
