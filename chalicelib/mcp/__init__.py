"""MCP over the same services as REST.

The official SDK's server takes longer to import than all the rest of Handin, and a stateless
server with only tools needs little of it.
"""
