package dev.reckon.benchmark.runner;

import java.util.Locale;

/** A program that makes Pages ready. */
enum Contender {
    BARE("bare", "official", "BareContender"),
    OFFICIAL("official client", "official", "OfficialContender"),
    JOSDK("Java Operator SDK", "josdk", "JosdkContender"),
    RECKON("Reckon", "reckon", "ReckonContender");

    final String title;
    final String module;
    final String mainClass;

    Contender(String title, String module, String mainClass) {
        this.title = title;
        this.module = module;
        this.mainClass = "dev.reckon.benchmark." + module + "." + mainClass;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
