# Runs in `odoo shell`, which provides `env`. Adds French and a salesperson, and prints an API key for each user.
import datetime
import json

from odoo.release import version_info

modern = version_info[0] >= 19

french = env["res.lang"].with_context(active_test=False).search([("code", "=", "fr_FR")])
env["base.language.install"].create({"lang_ids": french.ids} if modern else {"lang": "fr_FR"}).lang_install()

env["res.users"].with_context(no_reset_password=True).create({
    "name": "Sales Only",
    "login": "sales",
    "password": "sales",
    "email": "sales@example.com",
    "tz": "America/Los_Angeles",
    "group_ids" if modern else "groups_id": [(6, 0, env.ref("sales_team.group_sale_salesman").ids)],
})

expiry = [datetime.datetime.now() + datetime.timedelta(days=90)] if modern else []
users = env["res.users"].search([("login", "in", ["admin", "demo", "sales"])])
keys = {user.login: env["res.users.apikeys"].with_user(user).sudo()._generate(None, "sample", *expiry) for user in users}
env.cr.commit()
print("KEYS", json.dumps(keys))
