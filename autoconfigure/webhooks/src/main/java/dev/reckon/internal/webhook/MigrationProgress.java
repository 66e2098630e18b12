package dev.reckon.internal.webhook;

/** How far the rewriting of one kind's objects in its storage version has got. */
public record MigrationProgress(String resource, String version, int done, int total) {}
