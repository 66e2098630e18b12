/**
 * Requests to the API server: credentials, the transport, discovery, and what a failure means.
 *
 * <p>These parts of the official client (27.0.1) are replaced:
 *
 * <ul>
 *   <li>{@code GenericKubernetesApi}, whose status update ignores the version, and which hides {@code Retry-After}.
 *   <li>OkHttp's defaults, by which a POST is silently sent again after a dropped connection, and there is no time
 *       limit.
 *   <li>OkHttp's watches, each of which blocks a thread. Past the first 32, the JDK's client carries them, behind
 *       OkHttp's interceptors.
 *   <li>HTTP/2 for requests, since pooled HTTP/1.1 costs less CPU. Watches stay on HTTP/2, whose pings show a frozen
 *       server.
 *   <li>Its certificates, since neither the client's nor the authority can change, and one block of a PEM file is read.
 *       Spring's {@code PemContent} reads them here.
 *   <li>{@code KubeConfig}, which merges no files, ignores a plugin's expiry, and only logs a missing token.
 * </ul>
 *
 * <p>Most locks here are held for memory only. {@code Authenticator} holds its lock while it renews the credential, so
 * that one plugin runs at a time. {@code Discovery} holds one for each API version during a request, whose answer all
 * who wait then share. {@code SharedConnections} holds one for each connection during its first request, so that only
 * one socket is opened. {@code SharedWatch} holds its lock while it calls its listener, so that no event follows the
 * end of a watch, and {@code TlsSockets} while it reads the client certificate's files.
 */
@NullMarked
package dev.reckon.internal.client;

import org.jspecify.annotations.NullMarked;
