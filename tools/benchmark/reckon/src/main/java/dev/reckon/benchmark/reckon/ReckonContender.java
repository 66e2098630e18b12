package dev.reckon.benchmark.reckon;

import java.util.Arrays;
import java.util.Set;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** Runs one package of the sample app, whose classes the runner puts on the class path. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
class ReckonContender {
    /** Takes the sample's package name, such as {@code page}, and then Spring's arguments. */
    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(ReckonContender.class);
        application.setSources(Set.of("dev.reckon.sample." + args[0]));
        application.run(Arrays.copyOfRange(args, 1, args.length));
        System.out.println("CONTENDER STARTED");
    }
}
