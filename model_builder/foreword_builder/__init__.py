"""Builds, inspects and judges Foreword models."""
