package dev.reckon.dashboard;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The dashboard's settings.
 *
 * @param enabled Whether to serve the dashboard and its JSON API under /reckon.
 * @param allowRemote Whether to answer clients other than those on loopback. The dashboard has no login of its own, so
 *     protect it, for example with Spring Security.
 * @param allowActions Whether the dashboard and its JSON API may reconcile, pause and resume a resource.
 */
@ConfigurationProperties("reckon.dashboard")
record DashboardProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("false") boolean allowRemote,
        @DefaultValue("false") boolean allowActions) {}
