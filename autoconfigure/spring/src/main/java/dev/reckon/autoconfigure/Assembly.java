package dev.reckon.autoconfigure;

import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.webhook.WebhookSettings;
import org.jspecify.annotations.Nullable;

/**
 * The engine, and what this application adds to it.
 *
 * @param plan null unless the application plans in place of running
 * @param webhooks null if there are none to serve
 */
record Assembly(
        Engine engine, @Nullable PlanEngine plan, @Nullable WebhookSettings webhooks) {}
