<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.reckon</groupId>
    <artifactId>reckon-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>reckon-engine-parent</artifactId>
  <packaging>pom</packaging>
  <name>Reckon engine</name>
  <description>The modules of Reckon's engine, and their Spring wiring.</description>

  <modules>
    <module>core</module>
    <module>webhooks</module>
    <module>plan</module>
    <module>remote</module>
    <module>spring</module>
  </modules>
</project>
