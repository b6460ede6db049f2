from playwright.sync_api import expect

MELONS = {1: (0.697, 0.460), 7: (0.481, 0.149), 8: (0.437, 0.211), 11: (0.245, 0.057), 12: (0.343, 0.099)}


def click(tab, number):
    tab.page.mouse.click(*tab.pixel_of(*MELONS[number]))


def panel(tab):
    return tab.player.get_by_role("tabpanel")


def test_a_click_explains_the_point_and_follows_the_step(visit):
    tab = visit("/kmeans?sample=watermelon&init=0.403,0.237;0.343,0.099;0.478,0.437")
    click(tab, 1)
    expect(panel(tab)).to_contain_text("Point 1 is in cluster 2")
    tab.scrub(1)
    expect(panel(tab)).to_contain_text("Point 1 has no cluster yet")
    expect(panel(tab).locator("td:last-child")).to_have_text(["0.369", "0.5056", "0.2202"])
    expect(panel(tab).locator(".lit")).to_contain_text("centre 2")
    expect(tab.player.locator(".area .trail.thick path")).to_have_count(1)


def test_dbscan_relates_two_points_and_offers_noise_an_eps(visit):
    tab = visit("/dbscan?sample=watermelon&eps=0.11&min_pts=5")
    tab.page.get_by_role("tab", name="Point").click()
    expect(panel(tab)).to_contain_text("(4, 7, 23)")
    expect(tab.player.locator(".area .halo circle")).to_have_count(3)

    click(tab, 8)
    click(tab, 12)
    expect(panel(tab).locator("th")).to_have_text(["", "12 from 8", "8 from 12"])
    expect(panel(tab).locator("td:not(:first-child)")).to_have_text(["no", "no", "yes", "no", "yes", "yes"])
    expect(panel(tab)).to_contain_text("8 → 18 → 12")
    assert tab.player.locator(".area .trail path").get_attribute("d").count("M") == 4  # shafts and heads

    click(tab, 11)
    expect(panel(tab)).to_contain_text("Point 11 is noise")
    panel(tab).get_by_role("button", name="Use eps").click()
    expect(panel(tab)).to_contain_text("Point 11 is a border point")


def test_a_row_is_chosen_by_a_click_or_by_its_number(visit):
    tab = visit("/kmodes")
    tab.player.get_by_role("cell", name="penguin").click()
    expect(panel(tab)).to_contain_text("Point 5 (penguin) is in cluster 0")
    number = panel(tab).get_by_role("spinbutton")
    number.fill("9999")
    number.press("Enter")
    expect(number).to_have_js_property("validationMessage", "No point in use has this number.")
    number.fill("2")
    number.press("Enter")
    expect(panel(tab)).to_contain_text("Point 2 (")
