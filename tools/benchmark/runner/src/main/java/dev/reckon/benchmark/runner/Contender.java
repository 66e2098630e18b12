package dev.reckon.benchmark.runner;

import java.util.Locale;

/** A program that makes Pages ready. */
enum Contender {
    BARE("bare", "official", "BareContender"),
    OFFICIAL("official client", "official", "OfficialContender"),
    JOSDK("Java Operator SDK", "josdk", "JosdkContender"),
    RECKON("Reckon", "reckon", "ReckonContender"),
    OFFICIAL_SHIPPED("official client, shipped runtime", "official", "OfficialContender"),
    JOSDK_SHIPPED("Java Operator SDK, shipped runtime", "josdk", "JosdkContender"),
    RECKON_SHIPPED("Reckon, as shipped", "reckon", "ReckonContender");

    final String title;
    final String module;
    final String mainClass;

    Contender(String title, String module, String mainClass) {
        this.title = title;
        this.module = module;
        this.mainClass = "dev.reckon.benchmark." + module + "." + mainClass;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether it runs with the JDK, the flags and the kind of cache that the image has. */
    boolean isShipped() {
        return name().endsWith("_SHIPPED");
    }

    boolean isReckon() {
        return module.equals("reckon");
    }
}
