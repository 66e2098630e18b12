package dev.reckon.it;

import dev.reckon.Operator;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Deployment;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1PersistentVolume;
import io.kubernetes.client.openapi.models.V1PersistentVolumeClaim;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Service;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import io.kubernetes.client.openapi.models.V1StatefulSet;

/** A reconciler whose logic each test supplies. */
@Operator(
        owns = {
            V1ConfigMap.class,
            V1Secret.class,
            V1Pod.class,
            V1Service.class,
            V1Deployment.class,
            V1StatefulSet.class,
            V1Job.class,
            V1PersistentVolume.class,
            V1PersistentVolumeClaim.class
        },
        writes = V1ServiceAccount.class,
        confineChildren = false)
class Script extends Scripted<Widget> {}
