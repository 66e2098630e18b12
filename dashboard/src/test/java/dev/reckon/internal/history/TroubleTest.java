package dev.reckon.internal.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.internal.view.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TroubleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        WAITING | Waiting | Waiting for Secret shop/cart-db to exist. | wait for a Secret
        WAITING | Waiting | Waiting for Ingress shop/cart to exist. | wait for an Ingress
        WAITING | ChildNotReady | Waiting for Deployment shop/cart: 1 of 2 are ready. | wait for a child Deployment
        WAITING | Waiting | Waiting for the CDN to publish cart-eu. | wait for the CDN to publish …
        WAITING | Waiting | Waiting for backup 2026-01-02 to finish. | wait for backup … to finish
        WAITING | Waiting | A pass is under way. | wait with the reason Waiting
        DELETING | Deleting | Its deletion is held by example.com/hold. | wait for the finalizer example.com/hold
        DELETING | Deleting | Waiting for the bucket to empty. | wait for a deletion to finish
        DELETING | Reconciled | `` | wait for a deletion to finish
        FAILED | RequestFailed | Cannot create pods: pods "cart-x" is forbidden: exceeded quota: small, used: pods=2 | fail on a quota
        FAILED | ChildRefused | ConfigMap shop/cart: the API server refuses it: admission webhook "a.example" denied the request | fail on the webhook a.example
        FAILED | ChildRefused | Pod shop/cart: the API server refuses it: spec.containers[2].image: Required value. | fail on an invalid spec.containers[].image
        FAILED | RequestFailed | Cannot list secrets: forbidden. Grant "list" to someone. | fail for lack of a permission
        FAILED | ChildFailed | Job shop/cart-1: it has failed. | fail on a child Job
        FAILED | Error | Its deletion cannot go on. IOException: refused | fail with IOException: refused
        FAILED | Error | IllegalStateException: HTTP 401 from http://a/cart | fail with IllegalStateException: HTTP 401 from …

        FAILED | TerminalError | The plan "gold" is unknown. Choose another. | fail with “The plan … is unknown”
        FAILED | TimedOut | The pass did not end. | fail with the reason TimedOut
        """)
    void followsFromTheConditionAndNamesNothingOfOneResource(
            State state, String reason, String message, String expected) {
        assertThat(Trouble.of(state, reason, message, "cart")).hasToString(expected);
    }

    @Test
    void pauseIsNoTrouble() {
        assertThat(Trouble.of(State.PAUSED, "PausedByAnnotation", "Paused.", "cart"))
                .isNull();
    }
}
