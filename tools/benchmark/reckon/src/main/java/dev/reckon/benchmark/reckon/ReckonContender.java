package dev.reckon.benchmark.reckon;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Runs the package of the sample app that {@code --sample} names. The runner puts it on the class path. */
@SpringBootApplication(scanBasePackages = "dev.reckon.sample.${sample}")
class ReckonContender {
    public static void main(String[] args) {
        SpringApplication.run(ReckonContender.class, args);
        System.out.println("CONTENDER STARTED");
    }
}
